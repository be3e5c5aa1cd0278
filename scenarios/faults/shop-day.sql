cache table sales as
select order_id, customer_id, qty * price as amount, note from shop.orders join shop.products using (product_id);

create table shop.enriched using parquet as
select order_id, country, amount, note from sales left join shop.customers using (customer_id)
where country is null or country <> 'JP';

create table shop.best using parquet partitioned by (country) as
with spent as (select customer_id, sum(amount) as total from sales group by customer_id)
select customer_id, total, country
from (select *, rank() over (partition by country order by total desc) as place
      from spent full join shop.customers using (customer_id))
where place <= 3;

with by_customer as (select customer_id, count(*) as orders from sales where customer_id is not null group by 1)
select a.orders, count(*) as customers, count(b.orders) as with_regulars
from by_customer a left join (select * from by_customer where orders > 4) b using (customer_id)
where a.customer_id in (select customer_id from shop.customers where country = 'US')
group by 1 order by 1;

select country, count(*) as orders, count(distinct note) as notes, sum(amount) as revenue
from shop.enriched group by country order by country;
