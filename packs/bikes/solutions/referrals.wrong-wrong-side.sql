-- hint: Check which copy of the table is the inviter, and which the invited.
SELECT invited.name AS invited, inviter.name AS inviter
FROM riders AS invited
JOIN riders AS inviter ON inviter.id = invited.referred_by
WHERE inviter.plan = 'annual';
