"""All lessons by title, in teaching order."""

from ser_core.teaching import classifiers, evaluation, features

LESSONS = {lesson.title: lesson for topic in (features, classifiers, evaluation) for lesson in topic.LESSONS}
