libnetloc(3) "hwloc-netloc @VERSION@"

# NAME

libnetloc - ask about the InfiniBand fabric from a program

# SYNOPSIS

```
#include <netloc/netloc.h>
#include <netloc/hwloc.h>

cc program.c $(pkg-config --cflags --libs netloc)
```

# DESCRIPTION

The library answers questions about a snapshot: where a host is plugged in, which adapter (HCA) is
next to a GPU, how far apart two hosts are, and which way packets go. It needs no privileges. The
two headers describe every function.

An open snapshot never changes, and any number of threads may query it at once. Its fabrics, hosts,
nodes, ports and strings belong to it: do not free them, and do not use them after you close it.
Getters accept NULL, and then answer "unknown", so you can chain calls and check only the last
result.

A program that needs only its own leaf switch can do without the library. With the plugin, hwloc's
root object has the infos *NetlocSwitch* and *NetlocCoords*.

# RETURN VALUE

A function that can fail returns a negative errno, and puts the reason in its *struct
netloc_error*. No function prints, exits or aborts.

# EXAMPLES

```
    struct netloc_snapshot *snapshot;
    const struct netloc_fabric *fabric;
    const struct netloc_host *self;
    struct netloc_error err;

    if (netloc_snapshot_open(NULL, NULL, &snapshot, &err) < 0 ||
        netloc_snapshot_locate(snapshot, NULL, &fabric, &self, &err) < 0) {
            fprintf(stderr, "%s\\n", err.text);
            return 1;
    }
    puts(netloc_host_name(fabric, self));
    netloc_snapshot_close(snapshot);
```

Whole programs are in _@docdir@/examples_.

# SEE ALSO

*netloc*(1), *netloc.conf*(5), *hwloc*(7), and the manual in _@docdir@_.
