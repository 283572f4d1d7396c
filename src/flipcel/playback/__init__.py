"""Playing clips: time, facing, playheads and events. The stage and `Player` both run on it."""
