"""Made-up statements, with word frequencies that follow Zipf's law."""

import itertools
import random
from datetime import date, timedelta

from bot.domain.statements import VERDICTS, Basis, Kind, State, Statement
from bot.store import batches, servers, statements
from tests.support.world import START

SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
VOCABULARY = [
    "the",
    *(
        "".join(parts)
        for parts in itertools.islice(itertools.product(SYLLABLES, repeat=3), 0, None, 17)
    ),
]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def sentence(rng, length):
    return " ".join(rng.choices(VOCABULARY, cum_weights=WEIGHTS, k=length))


def statement(rng, speakers):
    kind = rng.choice(list(Kind))
    return Statement(
        quote=sentence(rng, rng.randrange(12, 36)),
        headline=sentence(rng, 5),
        speaker=f"Speaker {rng.randrange(speakers)}",
        source=f"Episode {rng.randrange(speakers)}",
        kind=kind,
        certainty=rng.randint(1, 5),
        debate=rng.randint(1, 5),
        due=date(2027, 1, 5) + timedelta(days=rng.randrange(900))
        if kind is Kind.PREDICTION
        else None,
        verdict=rng.choice(VERDICTS[kind]) if kind in VERDICTS and rng.random() < 0.3 else None,
        in_ledger=True,
        on_wall=rng.random() < 0.5,
        state=State.WITHDRAWN if rng.random() < 0.05 else State.LISTED,
        quotation_basis=Basis.CURATOR,
        attribution_basis=Basis.CURATOR,
        created_at=START,
        listed_at=START,
    )


async def fill(db, guild_id, count):
    """A server with that many statements and no starter collection."""
    rng, server = random.Random(guild_id), await servers.find_or_create(db, guild_id)
    async with db.write(server) as conn:
        for start in range(1, count + 1, 5000):
            made = [statement(rng, 10 + count // 500) for _ in range(min(5000, count + 1 - start))]
            ids = await statements.references(conn, server, made)
            await batches.insert_rows(
                conn,
                [
                    statements.to_row(server, one, *ids, number=n)
                    for n, one in enumerate(made, start)
                ],
            )
        return await servers.change(conn, server, next_number=count + 1, starter=False)
