create table shelf (id bigint primary key);
create table book (id bigint primary key, shelf_id bigint references shelf (id));
create table copied (id bigint primary key);
insert into shelf values (1);
insert into book values (1, 1), (2, 1), (3, 1);
