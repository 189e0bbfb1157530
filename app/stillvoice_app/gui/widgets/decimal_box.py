"""A box for a number with decimals."""

import re

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox


class DecimalBox(QDoubleSpinBox):
    """Takes a point or a comma. Qt takes the locale's other one for grouping, so that 2.5 would be 25."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        number = text.removesuffix(self.suffix())
        typed = re.sub("[.,]", self.locale().decimalPoint(), number)
        return super().validate(typed + text[len(number) :], position)
