netloc.conf(5) "hwloc-netloc @VERSION@"

# NAME

netloc.conf - options of netloc, its library and its hwloc plugin

# SYNOPSIS

_@sysconfdir@/netloc.conf_

# DESCRIPTION

Each line is _name_ = _value_. A value may be in double quotes, and # begins a comment.

A flag beats an option's variable, which beats this file, which beats the default. *netloc config*
shows each value and its origin. In a program that runs as root, the plugin ignores a file that
others can write.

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
