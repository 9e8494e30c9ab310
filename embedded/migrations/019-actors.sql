-- Who asked for what an event tells of. Null where the daemon acted by itself.
ALTER TABLE events ADD COLUMN actor TEXT;
