#!/bin/sh
# Runs a command where the only network is loopback, and where every process that it starts ends with it.
# Without the right to make such a namespace, the command runs as it is.
if unshare -n -p -f --mount-proc ip link set lo up 2>/dev/null; then
  export DASK_TS_ISOLATED=1
  exec unshare -n -p -f --mount-proc --kill-child sh -c 'ip link set lo up && "$@"' sh "$@"
fi
exec "$@"
