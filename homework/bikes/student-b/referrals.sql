SELECT r.name, i.name FROM riders r JOIN riders i ON i.id = r.referred_by WHERE r.plan = 'annual';
