SELECT invited.name AS invited, inviter.name AS inviter
FROM riders AS invited
JOIN riders AS inviter ON inviter.id = invited.referred_by
WHERE invited.plan = 'annual';
