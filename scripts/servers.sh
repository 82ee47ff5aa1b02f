# How scripts/server finds and starts PostgreSQL, MongoDB and MySQL. Each start_ function prints its
# server's facts as NAME=VALUE, or exits with 3 if its programs are not to be had.

server_pids=()
server_signals=()
server_user=()
servers_dir=

if [ "$(id -u)" = 0 ]; then
  # PostgreSQL refuses to run as root, and root's home is closed to other users.
  server_cache=${CIVILIZER_CACHE:-/var/cache/civilizer}
  server_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
else
  server_cache=${CIVILIZER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/civilizer}
fi

# find_programs PACKAGE PROGRAM: prints the folder of PROGRAM, which comes from PATH or else from
# the conda-forge package.
find_programs() {
  local package=$1 program=$2 prefix=$server_cache/${1%%=*} installer
  if command -v "$program" >/dev/null; then
    dirname "$(readlink -f "$(command -v "$program")")"
    return
  fi
  if [ ! -f "$prefix/installed" ]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    echo "Installing $package from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    (umask 022 && mkdir -p "$server_cache" &&
      "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package") >&2 || return 1
    touch "$prefix/installed"
  fi
  echo "$prefix/bin"
}

# conda_environment NAME PACKAGE...: prints the folder of the programs of these conda-forge packages,
# which it installs into the cache's folder NAME unless they are there.
conda_environment() {
  local prefix=$server_cache/$1 installer
  shift
  if [ "$(cat "$prefix/installed" 2>/dev/null)" != "$*" ]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    echo "Installing $* from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    (umask 022 && mkdir -p "$server_cache" &&
      "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@") >&2 || return 1
    echo "$*" >"$prefix/installed"
  fi
  echo "$prefix/bin"
}

# serve NAME READY SIGNAL COMMAND...: runs COMMAND with a free port as its last argument, until
# its log says READY. SIGNAL is what stops it at once. Sets port. A server that exits at once, as on
# a port taken meanwhile, is tried again.
serve() {
  local name=$1 ready=$2 signal=$3 log=$servers_dir/$1.log pid
  shift 3
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 12000))
    (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null && continue
    (cd "$servers_dir" && exec "$@" "$port") >"$log" 2>&1 </dev/null &
    pid=$!
    server_pids+=("$pid")
    server_signals+=("$signal")
    for _ in $(seq 600); do
      grep -qs "$ready" "$log" && return
      kill -0 "$pid" 2>/dev/null || break
      sleep 0.1
    done
  done
  tail -n 20 "$log" >&2
  echo "Error: $name did not start." >&2
  exit 1
}

start_postgresql() {
  local bin data=$servers_dir/postgresql password="pw$RANDOM$RANDOM"
  bin=$(find_programs postgresql initdb) || exit 3
  mkdir "$data"
  echo "$password" >"$data/password"
  [ ${#server_user[@]} = 0 ] || chown -R nobody "$data"
  local initdb=(${server_user[@]+"${server_user[@]}"} "$bin/initdb" --pgdata "$data/data" --username civilizer
    --pwfile "$data/password" --auth scram-sha-256 --encoding UTF8 --locale C --no-sync)
  # A linguistic collation shows the faults that byte order would hide. Not every build has ICU.
  (cd "$data" && { "${initdb[@]}" --locale-provider icu --icu-locale en-US || "${initdb[@]}"; }) >"$servers_dir/initdb.log" 2>&1 ||
    { cat "$servers_dir/initdb.log" >&2; exit 1; }
  # On TERM, PostgreSQL would wait for its clients.
  serve PostgreSQL "ready to accept connections" INT ${server_user[@]+"${server_user[@]}"} "$bin/postgres" -D "$data/data" \
    -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c logging_collector=off -p
  echo "url=postgresql://civilizer:$password@127.0.0.1:$port"
  echo "bin=$bin"
}

start_mongodb() {
  local bin
  bin=$(find_programs mongodb mongod) || exit 3
  mkdir "$servers_dir/mongodb"
  serve MongoDB "Waiting for connections" KILL "$bin/mongod" --dbpath "$servers_dir/mongodb" --bind_ip 127.0.0.1 \
    --nounixsocket --wiredTigerCacheSizeGB 0.5 --port
  echo "url=mongodb://127.0.0.1:$port"
  echo "bin=$bin"
}

# Only a replica set has change streams and transactions. The tests initiate it, through the driver.
start_mongodb_replica() {
  local bin
  bin=$(find_programs mongodb mongod) || exit 3
  mkdir "$servers_dir/replica"
  serve MongoDB-replica "Waiting for connections" KILL "$bin/mongod" --dbpath "$servers_dir/replica" --bind_ip 127.0.0.1 \
    --nounixsocket --wiredTigerCacheSizeGB 0.25 --replSet tests --oplogSize 128 --port
  echo "url=mongodb://127.0.0.1:$port"
}

# The mysqld on PATH may be MySQL's or MariaDB's. conda-forge has only MySQL's.
start_mysql() {
  local bin data=$servers_dir/mysql password="pw$RANDOM$RANDOM" initialize
  bin=$(find_programs mysql-server mysqld) || exit 3
  mkdir "$data"
  printf '%s\n' "CREATE USER IF NOT EXISTS civilizer@'127.0.0.1' IDENTIFIED BY '$password';" \
    "GRANT ALL ON *.* TO civilizer@'127.0.0.1' WITH GRANT OPTION;" \
    "DROP USER IF EXISTS root@localhost, root@'127.0.0.1', root@'::1';" >"$data/users.sql"
  [ ${#server_user[@]} = 0 ] || chown -R nobody "$data"
  local server=$bin/mysqld options=(--no-defaults --datadir="$data/data")
  [ -x "$server" ] || server=$bin/mariadbd
  if [[ $("$server" --version) == *MariaDB* ]]; then
    initialize=(mariadb-install-db "${options[@]}" --skip-test-db)
  else
    initialize=("$server" "${options[@]}" --initialize-insecure)
  fi
  (cd "$data" && ${server_user[@]+"${server_user[@]}"} "${initialize[@]}") >"$servers_dir/mysql-init.log" 2>&1 ||
    { cat "$servers_dir/mysql-init.log" >&2; exit 1; }
  serve MySQL "ready for connections" KILL ${server_user[@]+"${server_user[@]}"} "$server" "${options[@]}" \
    --bind-address=127.0.0.1 --socket="$data/socket" --loose-mysqlx=OFF --skip-name-resolve --skip-log-bin \
    --performance-schema=OFF --innodb-flush-log-at-trx-commit=0 --init-file="$data/users.sql" --port
  echo "url=mysql://civilizer:$password@127.0.0.1:$port"
}

stop_servers() {
  local index
  for ((index = 0; index < ${#server_pids[@]}; index++)); do
    { kill -"${server_signals[index]}" "${server_pids[index]}" && wait "${server_pids[index]}"; } 2>/dev/null || true
  done
  rm -rf "$servers_dir"
}
