SELECT id, name
FROM riders
WHERE plan IN ('monthly', 'annual') AND email IS NULL;
