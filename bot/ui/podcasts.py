"""Following podcasts, and the news of their episodes."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from discord import ButtonStyle

from bot.domain.podcasts import Episode, Item, Podcast, Stage
from bot.domain.text import counted
from bot.queries.podcasts import Followed
from bot.ui import parts
from bot.ui.parts import Card, Press, button, row
from bot.ui.phrases import small
from bot.ui.text import clip, dotted, escape, lines, moment, paginate

_TITLES_SHOWN, _PROBLEMS_SHOWN = 3, 2


def followed_card(podcast: Podcast, taken: Sequence[Item], no_speech: str | None) -> Card:
    unwritten = sum(not item.transcripts for item in taken)
    more = len(taken) - _TITLES_SHOWN
    return Card(
        lines(
            f"Following **{clip(podcast.title, 200)}**. I read its feed hourly, and tell the "
            "curators when an episode's proposals are in review.",
            f"Taking {counted(len(taken), 'episode')} now:" if taken else None,
            *(f"- {clip(item.title, 150)}" for item in taken[:_TITLES_SHOWN]),
            f"- and {more:,} more" if more > 0 else None,
        ),
        _without_transcripts(unwritten, no_speech),
        colour=parts.GREEN,
    )


def _without_transcripts(count: int, no_speech: str | None) -> str | None:
    if not count:
        return None
    subject = f"{counted(count, 'episode')} with no transcript"
    if not no_speech:
        return f"{subject} will be machine-transcribed, which takes a while."
    return f"{subject} will wait for one to appear. {escape(no_speech)}"


def _trouble(episode: Episode) -> str:
    retry = (
        f"Next try {moment(episode.attempt_at, 'R')}."
        if episode.attempt_at
        else "I have given up; add a transcript with `/source add`."
    )
    return f"⚠️ {clip(episode.item.title, 80)}: {clip(episode.problem or '', 300)} {retry}"


def _summary(followed: Followed) -> str:
    podcast = followed.podcast
    stages = [one.stage for one in followed.taken]
    counts = {
        "done": Stage.DONE,
        "in the queue": Stage.TRANSCRIPT,
        "with no transcript": Stage.AUDIO,
    }
    troubled = [one for one in followed.taken if one.problem]
    return lines(
        f"**{clip(podcast.title, 200)}**",
        small(
            clip(urlsplit(podcast.url).hostname or "", 80),
            f"read {moment(podcast.read_at, 'R')}",
            *(
                f"{counted(stages.count(stage), 'episode')} {words}"
                for words, stage in counts.items()
                if stage in stages
            ),
        ),
        podcast.problem
        and f"⚠️ I can't read its feed. {clip(podcast.problem, 300)} "
        f"Next try {moment(podcast.attempt_at, 'R')}.",
        *map(_trouble, troubled[-_PROBLEMS_SHOWN:]),
    )


def list_card(every: Sequence[Followed], page: int, no_speech: str | None) -> Card:
    if not every:
        return Card(
            "This server follows no podcast. Start with `/podcast follow`.", colour=parts.GREY
        )
    pages = paginate(map(_summary, every), 2500)
    page = min(page, len(pages) - 1)
    unwritten = sum(one.stage is Stage.AUDIO for followed in every for one in followed.taken)
    return Card(
        lines(f"### {counted(len(every), 'podcast')}", *pages[page]),
        small(_without_transcripts(unwritten, no_speech)) if no_speech else None,
        row(
            button("‹ Back", Press.PODCASTS, page - 1) if page else None,
            button("Next ›", Press.PODCASTS, page + 1) if page + 1 < len(pages) else None,
        ),
        colour=parts.GREY,
    )


def news_card(show: str, latest: Sequence[Mapping[str, Any]], episodes: int) -> Card:
    def line(news: Mapping[str, Any]) -> str:
        found = (
            counted(news["proposed"], "proposal") if news["proposed"] else "nothing new to propose"
        )
        return dotted(f"- {clip(news['title'], 200)}", found)

    remarks = list(dict.fromkeys(remark for news in latest for remark in news["remarks"]))
    return Card(
        lines(
            f"🎙️ **{clip(show, 200)}** has {counted(episodes, 'new episode')} for the curators.",
            *map(line, latest),
            f"- and {episodes - len(latest):,} more" if episodes > len(latest) else None,
            *(small(clip(remark, 250)) for remark in remarks[:3]),
        ),
        row(button("Review", Press.REVIEW, style=ButtonStyle.primary))
        if episodes > len(latest) or any(news["proposed"] for news in latest)
        else None,
        colour=parts.GREY,
    )
