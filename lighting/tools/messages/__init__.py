"""Every sentence that a learner reads, apart from the logic, in a file for each subject."""

from gettext import NullTranslations

_catalogue = NullTranslations()


class Message(str):
    """An English template. Call it with its facts to get the reader's own language."""

    def __call__(self, **facts: object) -> str:
        return _catalogue.gettext(self).format(**facts)
