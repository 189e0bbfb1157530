from stillvoice.text.scripts import is_cjk, is_unspaced


def test_scripts_without_spaces():
    cjk, others, spaced = "田𠮷々のアーｱㄅ。「，", "กิລកကཀ", "a1 é한дअ·…\u0303\u3000"
    assert "".join(filter(is_cjk, cjk + others + spaced)) == cjk
    assert "".join(filter(is_unspaced, cjk + others + spaced)) == cjk + others
