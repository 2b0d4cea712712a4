UPDATE rides SET fare = 0 WHERE minutes <= 8;
