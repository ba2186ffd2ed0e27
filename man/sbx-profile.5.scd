sbx-profile(5)

# NAME

sbx-profile - what a sandboxed command may do

# SYNOPSIS

A profile is a JSON object in UTF-8. Every key is optional.

```
{
  "version": 1,
  "description": "Build and test",
  "extends": ["default", "./team.json"],
  "workspace": {"root": ".", "read": "allow", "write": "allow"},
  "host": {"read": "deny", "write": "deny"},
  "paths": [
    {"path": "~/data", "read": "allow", "optional": true},
    {"path": "~/.cache/tool", "write": "allow", "create": true},
    {"path": "vendor", "write": "deny"}
  ],
  "hide": ["**/*.key"],
  "git": "commit",
  "sockets": ["/run/postgresql/.s.PGSQL.5432"],
  "devices": ["/dev/kvm"],
  "network": "deny",
  "command": "allow",
  "home": "isolated",
  "env": {"keep": ["CI", "NODE_*"], "set": {"PATH": "${WORKSPACE}/bin:${PATH}"}},
  "syscalls": {"allow": ["user-namespaces"]},
  "require": ["process-boundary"],
  "min_level": "full"
}
```

Access is _deny_, _gated_ or _allow_. Left out, it is _deny_; only _command_ is
_allow_. _gated_ acts as _deny_, since sbx issues no grants yet. _$schema_ and
_description_ are notes.

Values of a closed set take any letter case. A byte-order mark and CRLF change
nothing. An unknown or repeated key, a wrong type, a comment and a trailing comma
are errors. So is _limits_, which is not supported yet. A file holds at most
4 MiB, a list 10,000 entries, and _extends_ 16 levels.

# BUILT-IN PROFILES

*default*
	The workspace read-write, _"git": "read"_, _.env_, _.env.local_ and
	_.env.\*.local_ hidden at its top, _toolchains_, and no network. *-p*
	replaces it; _extends_ builds on it.

*toolchains*
	pyenv, uv's Pythons, rustup and cargo, nvm, Volta, Bun, Deno, rbenv, SDKMAN's
	Java and Go's modules under the home directory, read-only and without their
	credential files. It keeps _GOROOT_, _JAVA_HOME_, _PYENV_VERSION_,
	_RUSTUP_HOME_ and _RUSTUP_TOOLCHAIN_.

A named profile of the user's takes the place of a built-in, and may extend the
built-in of its own name.

# MERGING

First comes what a profile _extends_, then each *-p* in turn, then the flags.
Objects merge by key, scalars override and lists append. A profile that is
extended twice is merged once, the first time. An explicit _[]_ clears an inherited
allow-list, but never _hide_, _paths_ or _require_.

The fingerprint is the SHA-256 of the resolved policy, so spelling and key order
do not change it.

# FILES

*workspace*
	The tree to work in. _root_ is relative to the working directory, and
	defaults to it. If that is _/_, the home directory or a parent of it, name it
	absolutely to mean it. With neither _read_ nor _write_, _host_ decides.

*host*
	Everything that no other rule covers.

*paths*
	Each entry is a file or tree, taken literally. It is relative to the
	workspace, or starts with _~_, _${HOME}_ or _${WORKSPACE}_. An absent path is
	an error, unless it is _optional_ or _create_ (made as a directory). An absent
	path with a denied write cannot be created.

*hide*
	Globs with _\*_, _?_, _[...]_ and _\*\*_, anchored like _paths_: _\*.key_
	matches at the top only, _\*\*/\*.key_ at any depth. Wildcards match a leading
	dot, and _\*\*_ follows no symlink. There are no braces and no negation. _hide_
	covers what matches at launch, and any directory that sbx cannot search.

Paths are the same inside as outside. Reading includes executing. A denied or
hidden file fails to open; it never reads as empty.

## Precedence

- The most specific rule wins, and the stricter wins a tie.
- _hide_ beats everything.
- An axis that an entry leaves out comes from the rule around it, except that
  allowing write allows read, and denying read denies write.
- Whatever the profile says, the command cannot change the profiles in use, the
  user's named profiles, sbx itself, cgroups or kernel settings.

## Symlinks

A deny covers a symlink and its target. A grant through a symlink in a writable
tree is an error if it would allow anything new, because an earlier run may have
planted the link. Name the target itself.

## Git

Left out, _.git_ is an ordinary directory. Otherwise the key covers the
repository at the top of the workspace. For a linked worktree or a submodule, that
is the directory that _.git_ names, if it points back.

*"git": "read"*
	The repository is readable and not writable.

*"git": "commit"*
	Commits work. Hooks, configuration, submodules' repositories and other
	worktrees' records stay read-only, so *git gc* fails where there is another
	worktree.

Both also protect _core.hooksPath_, included configuration, the targets of
symlinked hooks and submodules' _.git_ files.

## Always there

The _runtime-baseline_ row stands for:

- _/usr_, _/bin_, _/sbin_, _/lib\*_ and the Nix and Guix stores;
- the files in _/etc_ for the loader, accounts, name lookups, time, terminals,
  certificates and some tools, but none that is meant for keys or tokens;
- _null_, _zero_, _full_, _random_, _urandom_, _tty_ and new pseudo-terminals;
- _/proc_, and the parts of _/sys_ that runtimes size themselves by;
- a private home, _TMPDIR_ and _/dev/shm_, which vanish afterwards.

On rung 1, _/tmp_ and _/var/tmp_ are private too, unless a rule other than _host_
grants them. The private home sits at the real home's path with granted paths on
top. On rung 2, or where the real home is readable, it is elsewhere, and granted
paths are symlinked into it.

*"home": "real"* sets _HOME_ to the real home, and makes no private one. It grants
nothing.

# NETWORK

_"network": "deny"_ or _"allow"_, short for _{"access": ...}_. _allow_ is the
host's network, unfiltered.

A Unix socket served from outside is reachable only in the writable workspace, in
a writable _paths_ entry, or through _sockets_. _host_ does not open any.

# ENVIRONMENT

The command gets _PATH_, _TERM_, _COLORTERM_, _NO_COLOR_, _LANG_, _LC\_\*_, _TZ_,
_USER_, _LOGNAME_ and _SHELL_, with _HOME_, _TMPDIR_ and _SBX_BACKEND_ from sbx.

*env.keep*
	More of the caller's variables, by name or glob.

*env.set*
	Values. _${NAME}_ is the caller's variable and must be set, _${WORKSPACE}_ the
	workspace, and _$${_ a literal _${_.

# OPT-INS

Each entry has a row in the report. One that defeats a guarantee on this host
clears it, and so may stop the launch.

*sockets*
	Unix sockets to connect to. No guarantee covers what the server does.

*devices*
	Device nodes to open. Disks and memory defeat the file boundaries.

*syscalls.allow*
	_user-namespaces_ (without mounts), _io-uring_ or _perf_. io_uring passes by
	seccomp, so it defeats whatever rests on the filter or the broker.

# REQUIREMENTS

*require* lists guarantees that must hold beyond those that the profile implies,
and *min_level* is _none_, _degraded_ or _full_. _ReadBoundary_,
_GuaranteeReadBoundary_, _read_boundary_ and _read-boundary_ are one name.

*"command": "deny"* makes *sbx run* exit 121.

# UNCONFINED

This runs the command directly, with only the environment scrubbed and other
descriptors closed:

```
{
  "isolation": "unconfined", "ack_unconfined": true,
  "workspace": {"read": "allow", "write": "allow"},
  "host": {"read": "allow", "write": "allow"},
  "network": "allow"
}
```

Anything less is invalid. The acknowledgement counts only in a profile named on
the command line, and is invalid in a sandboxed one.

# SEE ALSO

*sbx*(1), *sbx-guarantees*(7)
