begin;
delete from rides using bikes where bikes.id = rides.bike_id and retired < '2025-09-02';
delete from bikes where retired < '2025-09-02';
commit;
