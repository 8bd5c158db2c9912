AC_PREREQ([2.69])
AC_INIT([hwloc-netloc], [1.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_SRCDIR([plugin/component.c])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
AC_SYS_LARGEFILE
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.5])
PKG_CHECK_MODULES([XML], [libxml-2.0])
PKG_CHECK_MODULES([ARCHIVE], [libarchive >= 3.3.3 zlib])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.14])
PKG_CHECK_MODULES([SMARTCOLS], [smartcols])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
AC_CHECK_LIB([dl], [dladdr], [AC_SUBST([DL_LIBS], [-ldl])])

dnl A prefix such as conda's has GNU's iconv.h beside libxml2's headers, and it hides the C library's.
saved_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $HWLOC_CFLAGS $XML_CFLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <iconv.h>], [iconv_open("UTF-8", "UTF-8");])], [],
  [AC_SUBST([ICONV_LIBS], ["`$PKG_CONFIG --libs-only-L libxml-2.0` -liconv"])])
CPPFLAGS=$saved_CPPFLAGS

AC_ARG_WITH([infiniband],
  [AS_HELP_STRING([--without-infiniband], [do not build the scanner, even if rdma-core is there])],
  [], [with_infiniband=check])
have_infiniband=no
AS_IF([test "$with_infiniband" != no], [
  PKG_CHECK_MODULES([IB], [libibnetdisc libibmad libibumad], [have_infiniband=yes],
    [AS_IF([test "$with_infiniband" = yes], [AC_MSG_ERROR([$IB_PKG_ERRORS])])])
])
AM_CONDITIONAL([HAVE_INFINIBAND], [test $have_infiniband = yes])
AC_DEFINE_UNQUOTED([HAVE_INFINIBAND], [`test $have_infiniband = no; echo $?`],
  [1 if the scanner is built, or 0.])

AC_ARG_WITH([scotch],
  [AS_HELP_STRING([--without-scotch], [do not map ranks with Scotch 7, even if it is there])],
  [], [with_scotch=check])
have_scotch=no
dnl Scotch has no pkg-config file, and Debian keeps its header in a directory of its own.
AS_IF([test "$with_scotch" != no], [
  AS_IF([test -z "$SCOTCH_CFLAGS" && test -d /usr/include/scotch],
    [SCOTCH_CFLAGS='-isystem /usr/include/scotch'])
  AC_CHECK_LIB([scotch], [SCOTCH_contextInit],
    [AC_DEFINE([HAVE_SCOTCH], [1], [Define to map ranks with Scotch.])
     have_scotch=yes SCOTCH_LIBS='-lscotch -lscotcherr'],
    [AS_IF([test "$with_scotch" = yes], [AC_MSG_ERROR([Scotch 7 was not found])])],
    [-lscotcherr])
])
AC_ARG_VAR([SCOTCH_CFLAGS], [C compiler flags for Scotch])
AC_SUBST([SCOTCH_LIBS])

AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--without-mpi], [do not build netloc_mpi_find_hosts, even if MPI is there])],
  [], [with_mpi=check])
have_mpi=no
AS_IF([test "$with_mpi" != no], [
  for module in mpi-c ompi-c mpich; do
    PKG_CHECK_EXISTS([$module], [break])
  done
  PKG_CHECK_MODULES([MPI], [$module], [have_mpi=yes],
    [AS_IF([test "$with_mpi" = yes], [AC_MSG_ERROR([MPI was not found; set MPI_CFLAGS and MPI_LIBS])])])
])
AM_CONDITIONAL([HAVE_MPI], [test $have_mpi = yes])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test $have_cmocka = yes])

dnl The man pages are made from what the programs print for --help.
AC_CHECK_PROG([have_scdoc], [scdoc], [yes], [no])
AS_IF([test "$cross_compiling" = yes], [have_scdoc=no])
AM_CONDITIONAL([HAVE_SCDOC], [test $have_scdoc = yes])

AC_SUBST([hwloc_plugindir], [`$PKG_CONFIG --variable=libdir hwloc`/hwloc])
AC_ARG_WITH([hwloc-plugindir],
  [AS_HELP_STRING([--with-hwloc-plugindir@<:@=DIR@:>@],
    [install the plugin where hwloc looks for it, even outside the prefix])],
  [], [with_hwloc_plugindir=no])
AS_CASE([$with_hwloc_plugindir],
  [no], [plugindir='${libdir}/hwloc'],
  [yes], [plugindir=$hwloc_plugindir],
  [plugindir=$with_hwloc_plugindir])
AC_SUBST([plugindir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [
  AC_SUBST([SANITIZE], ['-fsanitize=address,undefined -fno-sanitize-recover=all'])
  AC_SUBST([SANITIZER_RUNTIME], [`$CC -print-file-name=libasan.so`])
])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile netloc/netloc.pc])
AC_OUTPUT

cat <<END

  Scanning a fabric (libibnetdisc, libibmad, libibumad): $have_infiniband
  Mapping ranks (Scotch 7):                              $have_scotch
  netloc_mpi_find_hosts (MPI):                           $have_mpi
  Man pages (scdoc):                                     $have_scdoc

END
