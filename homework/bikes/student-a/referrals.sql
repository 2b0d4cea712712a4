select a.name, b.name from riders a, riders b where a.referred_by = b.id and a.plan = 'annual';
