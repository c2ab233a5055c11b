"""The people in a gradebook, and whether a submission is theirs."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from wumpus.formats.sheet import key_of
from wumpus.grading.records import Who

PARTICIPANT = re.compile(r"[^\d]+?(\d+)\s*")  # Moodle translates the word "Participant".


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    identifier: str = ""  # in Moodle, such as `Participant 12345`
    # Moodle's cells between the name and the grade. One may be the group, under a heading in any language.
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"

    def is_called(self, text: str) -> bool:
        return key_of(text) in (self.id, key_of(self.identifier), *ways_to_write(self.name))

    def handed_in(self, who: Who) -> bool:
        """An id alone proves nothing, since the number in the name of a group's folder is the group's."""
        if who[1] != self.id:
            return False
        names = [self.name, self.identifier, *(f"{group} {self.name}" for group in self.details)]
        return any(_spellings(who[0]) & _spellings(name) for name in names)

    def is_in_group(self, who: Who) -> bool:
        name = _as_folder(who[0].removesuffix(f" {who[1]}"))
        return any(_as_folder(each) in (name, _as_folder(who[0])) for each in self.details if _as_folder(each))


@cache
def ways_to_write(name: str) -> tuple[str, ...]:
    """The keys of a name. `Doe, Jo` is also `Jo Doe`."""
    last, comma, first = name.partition(",")
    return (key_of(name), key_of(f"{first} {last}")) if comma else (key_of(name),)


@cache
def _as_folder(group: str) -> str:
    """A group's name without the characters that Moodle keeps out of a folder's name."""
    return key_of(re.sub(r"""[&<>"`|':\\/]""", "", group).replace("_", " "))


def _spellings(name: str) -> set[str]:
    """A name's letters, in any order: as they are, and with the accents or the accented letters left out.

    Canvas writes `López, Ana` as `lópezana`, `lopezana` or `lpezana` in a file's name.
    """
    letters = "".join(filter(str.isalpha, key_of(name)))
    plain = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", letters)))
    return {"".join(sorted(each)) for each in (letters, plain, re.sub("[^a-z]", "", letters)) if each}
