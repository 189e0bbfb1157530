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
