-- What confined the run's agent or check. Null for a run that has neither, or is older than this.
ALTER TABLE runs ADD COLUMN sandbox TEXT;
