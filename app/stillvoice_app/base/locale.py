"""This process's language. Only the window chooses one, so the command line and the workers speak English."""

from stillvoice.locales import Locale

_present = Locale()


def use(locale: Locale) -> None:
    """Once, before the window's modules are imported, because they translate their constants."""
    global _present
    _present = locale


def present() -> Locale:
    return _present


def tr(template: str, /, **values: object) -> str:
    return _present.tr(template, **values)


def trn(one: str, several: str, count: int, /, **values: object) -> str:
    return _present.trn(one, several, count, **values)


def trc(context: str, template: str, /, **values: object) -> str:
    return _present.trc(context, template, **values)


def shown(text: object) -> str:
    """Of a phrase, or an error that holds one."""
    return _present.shown(str(text))
