#!/bin/sh
# Makes the passwords of PostgreSQL and Redis at the first start, in a volume that only the services can read.
set -eu
cd /passwords
for name in postgres redis; do
    [ -s $name ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > $name
done
echo "postgresql://cardhall:$(cat postgres)@postgres:5432/cardhall" > database-url
echo "redis://:$(cat redis)@redis:6379/0" > redis-url
echo "requirepass $(cat redis)" > redis.conf

# At every start, so that a database that was made or restored without the password gets it too.
echo "ALTER ROLE cardhall PASSWORD '$(cat postgres)'" |
    psql --quiet --set ON_ERROR_STOP=on --host /var/run/postgresql --port 5432 --username cardhall postgres
