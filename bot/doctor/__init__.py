"""`wisdom-ledger doctor`: prove an installation, without disturbing a bot that is running."""

from functools import partial

from bot.client import RestOnly
from bot.doctor import application
from bot.doctor.channel import Trial
from bot.doctor.report import Report
from bot.domain.errors import Refusal
from bot.settings import Settings
from bot.store import inspection
from bot.store.database import Database


async def doctor(channel_id: int | None) -> int:
    """Returns the exit code."""
    report = Report()
    try:
        settings = Settings.load()
        db = Database(settings.database_url)
    except Refusal as refusal:
        report.fail("settings", str(refusal))
        return report.close()
    report.succeed("settings", "All are valid.")
    try:
        usable = await report.check("database", partial(inspection.examine, db))
        async with RestOnly(settings, db) as bot:
            if await report.check("token", partial(application.log_in, bot, settings)):
                await report.check("intents", partial(application.intents, bot))
                await report.check("install", partial(application.install, bot))
                await report.check("commands", partial(application.commands, bot))
                await report.check("servers", partial(application.servers, bot, usable))
                if channel_id:
                    await Trial(bot, channel_id).run(report)
    finally:
        await db.close()
    return report.close()
