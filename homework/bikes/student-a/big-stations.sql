select name, docks from stations where docks > 19 order by 2 desc, 1;
