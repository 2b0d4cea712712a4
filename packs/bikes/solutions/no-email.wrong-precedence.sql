-- hint: AND binds more tightly than OR.
SELECT id, name
FROM riders
WHERE plan = 'monthly' OR plan = 'annual' AND email IS NULL;
