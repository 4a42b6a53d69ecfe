create table int_lock (
    lock_key char(36), region varchar(100), client_id char(36), created_date timestamp, expired_after timestamp,
    primary key (lock_key, region));
grant all on int_lock to shop;
insert into note values (0, 0);
