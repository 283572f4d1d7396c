"""The built-in effects. Each call makes a new effect, whose arguments are attributes to write and tween."""

from flipcel.effects.builtin import bloom, blur, dissolve, grey, outline, pixelate, shadow, vignette, wave

__all__ = ["bloom", "blur", "dissolve", "grey", "outline", "pixelate", "shadow", "vignette", "wave"]
