ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir) \
	$(HWLOC_CFLAGS) $(IB_CFLAGS) $(XML_CFLAGS) $(JANSSON_CFLAGS) $(SMARTCOLS_CFLAGS) \
	$(XXHASH_CFLAGS) $(SCOTCH_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -fvisibility=hidden -ffunction-sections -fdata-sections \
	-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(WERROR) $(SANITIZE)
AM_LDFLAGS = -Wl,--as-needed -Wl,--gc-sections

bin_PROGRAMS =
noinst_LTLIBRARIES =
BUILT_SOURCES =
CLEAN_DIRECTORIES =
CLEANFILES =
EXTRA_DIST = COPYING autogen.sh eslint.config.js package.json package-lock.json ruff.toml

# For a directory in which something is built: by its name, the tarball would take that too.
sources = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$1)))

include netloc/Makemodule.am
include plugin/Makemodule.am
include utils/Makemodule.am
include docs/Makemodule.am
include tests/Makemodule.am
include contrib/Makemodule.am

# Not from configure, since `make prefix=...` may still change these.
SUBSTITUTE = sed $(foreach name,prefix bindir libdir pkglibexecdir datadir mandir docdir sysconfdir \
	localstatedir plugindir hwloc_plugindir VERSION,-e 's|@$(name)[@]|$($(name))|g')

clean-local:
	rm -rf $(CLEAN_DIRECTORIES)

install-exec-hook: install-lstopo-link install-old-names
install-data-hook: remove-plugin-archive
uninstall-hook: uninstall-lstopo-link uninstall-old-names uninstall-plugin
