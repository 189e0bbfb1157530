import pytest

from stillvoice.errors import FileError
from stillvoice.imports.glossary import read_glossary


def test_a_glossary_as_people_type_it(saved):
    typed = 'sep=;\n# People\n\n- Šimon  Novák \n"C#";OpenVINO\tNPU,\n田中、佐藤\n2,4-D, NPU\n'
    assert read_glossary(saved(typed)).content == (
        "Šimon Novák",
        "C#",
        "OpenVINO",
        "NPU",
        "田中",
        "佐藤",
        "2,4-D",
    )


def test_a_large_file_is_refused(saved):
    with pytest.raises(FileError, match="limit of 1 MB"):
        read_glossary(saved("a" * (2**20 + 1)))


def test_a_quoted_cell_is_one_term(saved):
    cells = '"Smith, John",NPU\n"The ""Big"" One"; “Lee, Ann”\n5" disk, "open'
    assert read_glossary(saved(cells)).content == (
        "Smith, John",
        "NPU",
        'The "Big" One',
        "Lee, Ann",
        '5" disk',
        "open",
    )


@pytest.mark.parametrize(("encoding", "terms"), [("gbk", ("张伟", "王芳", "李娜")), ("cp1250", ("Erdős",))])
def test_a_few_names_in_a_code_page_are_right_and_the_guess_is_named(saved, encoding, terms):
    read = read_glossary(saved("\r\n".join(terms).encode(encoding)))
    assert read.content == terms and "guessed as" in read.notices[0].message
