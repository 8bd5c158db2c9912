lstopo-netloc(1) "hwloc-netloc @VERSION@"

# NAME

lstopo-netloc - show a machine's topology with its InfiniBand fabric

# SYNOPSIS

*lstopo-netloc* [*--netloc*[=_SOURCE_]] [_LSTOPO ARGUMENT_]...

# DESCRIPTION

It runs the real *lstopo*(1), and has hwloc attach the fabric's switches and adapters. That also
works with an hwloc that cannot load plugins.

With _@pkglibexecdir@/bin_ first on *PATH*, *lstopo --netloc* does the same, and plain *lstopo* is
unchanged.

# OPTIONS

*--netloc*=_SOURCE_
	A snapshot, a dump or *live*. The default is *NETLOC_SOURCE*, then the system's snapshot, and a
	live scan if there is none.

Every other argument goes to lstopo.

# ENVIRONMENT

*NETLOC_SCOPE*
	*fabric*, the default here, shows every node; *near* this host's leaves and the switches next
	above; *local* only each adapter's switch port.

*NETLOC_HOST*
	See the fabric as this host.

# EXIT STATUS

That of lstopo, or 2 if the source cannot be used.

# EXAMPLES

```
    lstopo-netloc picture.png
    NETLOC_SCOPE=near lstopo-netloc --of console
    lstopo-netloc --netloc=fabric.txt -i gpu07.xml --of console
```

# SEE ALSO

*lstopo*(1), *netloc*(1), *netloc.conf*(5), and the manual in _@docdir@_.
