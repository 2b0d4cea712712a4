select id, name from riders where plan <> 'casual' and email is null;
