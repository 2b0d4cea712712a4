-- hint: Nothing equals NULL. Test for it with IS NULL.
SELECT id, name
FROM riders
WHERE plan IN ('monthly', 'annual') AND email = NULL;
