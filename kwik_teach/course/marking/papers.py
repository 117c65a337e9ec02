"""What a class is marked against: the book's sheets, a lecturer's homework, or the public cases in a notebook."""

from collections.abc import Sequence

from kwik_teach.course.checking import exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import marker, proofs
from kwik_teach.course.marking.marker import Examination, Settings
from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.notebook_runner import Step
from kwik_teach.course.marking.proofs import Questions
from kwik_teach.course.marking.submissions import Submission
from kwik_teach.course.public_checks import Public, Written


class Paper:
    """The book's sheets."""

    public: Public | None = None

    def tasks(self) -> dict[str, float]:
        """Every task in order, and what it is worth."""
        return dict.fromkeys(exercises(), 1)

    def tasks_of(self, sheet: str) -> list[str]:
        return [task for task, exercise in exercises().items() if exercise.sheet == sheet]

    def questions(self, sheet: str) -> Questions:
        return proofs.of_the_book(sheet)

    def examiners_text(self) -> str:
        """If this changes, earlier marks no longer hold."""
        return "".join(path.read_text("utf-8") for path in sorted(BOOK.glob("exercises/checks/*.py")))

    def mark(self, handed_in: Sequence[Submission], settings: Settings) -> list[Marks]:
        return marker.mark(handed_in, marker.of_the_book(handed_in), settings)


class PublicPaper(Paper):
    """A homework as its students have it."""

    public: Public

    def __init__(self, public: Public) -> None:
        self.public = public
        self.solutions: list[Submission] = []

    def tasks(self) -> dict[str, float]:
        return dict.fromkeys(self.public.tasks, 1)

    def tasks_of(self, sheet: str) -> list[str]:
        return self.public.tasks

    def questions(self, sheet: str) -> Questions:
        return Questions(sheet, [], [])

    def mark(self, handed_in: Sequence[Submission], settings: Settings) -> list[Marks]:
        return marker.mark(handed_in, self.public_examination(), settings)

    def public_examination(self) -> Examination:
        steps = {task: Step(task, Written(self.public.source, i)) for i, task in enumerate(self.public.tasks)}
        return Examination(steps, self.solutions)
