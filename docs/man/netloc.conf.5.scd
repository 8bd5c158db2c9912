netloc.conf(5) "hwloc-netloc @VERSION@"

# NAME

netloc.conf - options of netloc, its library and its hwloc plugin

# SYNOPSIS

_@sysconfdir@/netloc.conf_

# DESCRIPTION

This file sets options for *netloc*(1), *libnetloc*(3) and the hwloc plugin. Each line is
_name_ = _value_. A value may be in double quotes, and # begins a comment.

An option's environment variable overrides this file, and a flag overrides both. *netloc config*
shows each option's value, and where it was set.

In a program that runs as root, the plugin ignores this file if others can write to it.

# OPTIONS

@options@

# EXAMPLES

```
    source = /shared/netloc
    hwloc_dir = /shared/hosts
    host_pattern = "^([a-z0-9]+)-(ib[0-9])"
```

# SEE ALSO

*netloc*(1), *netloc-config*(1), and the manual in _@docdir@_.
