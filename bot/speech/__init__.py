"""Audio in, WebVTT out. The model runs in a child process, and never in the bot's."""

from bot.speech.child import BadAudio, transcribe, unavailable
from bot.speech.messages import LONGEST_HOURS

__all__ = ["LONGEST_HOURS", "BadAudio", "transcribe", "unavailable"]
