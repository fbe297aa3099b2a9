-- The tables hold the rows of rows.h, in the order of columns.c. docs/trace-format.md describes
-- them. The writer copies each statement as it stands: it begins a line with CREATE, and ends one
-- with a semicolon.

CREATE TABLE process (
  process INT,
  uid TEXT, -- unique over all traces
  host TEXT,
  boot TEXT, -- processes with the same boot share their monotonic clock
  pid INT,
  parent_pid INT,
  rank INT, -- in its MPI launch; -1: none
  command TEXT,
  directory TEXT,
  run TEXT, -- DAYU_RUN
  tracer_version TEXT,
  monotonic INT, -- the origin of this process's times, which are in nanoseconds
  wall INT, -- nanoseconds since 1970 at that origin
  born INT,
  ended INT,
  ending INT, -- 0 killed or still running, 1 exit, 2 exec, 3 ended by its parent, 4 error exit
  plain_files INT, -- 1: the plain-file tracer was loaded
  content INT, -- 1: values were fingerprinted
  lossy INT, -- 1: a tracer fault lost operations
  no_offsets INT, -- 1: some HDF5 requests could not be seen
  ranks INT DEFAULT 0 -- of its MPI launch
);

CREATE TABLE task (
  process INT,
  id INT,
  key TEXT, -- rows with the same key, in any process, are one task
  name TEXT,
  began INT,
  ended INT, -- 0: with the process
  declared INT, -- 1: begun through dayu/task.h
  named INT, -- 1: the user chose the name
  program TEXT,
  family INT, -- shared with forked children and a pool's workers
  started INT, -- the program's exec
  launch INT DEFAULT 0 -- shared by the ranks of one launch
);

CREATE TABLE file (
  process INT,
  id INT,
  path TEXT,
  mode INT, -- 1 read + 2 write + 4 fresh + 8 node-local + 16 in memory + 32 inherited + 64 append
  -- + 128 HDF5 or + 256 netCDF-3 by its signature + 512 its netCDF calls are operations
  -- + 1024 only a probe of its format
  opened INT,
  closed INT,
  busy INT,
  device INT,
  inode INT,
  birth INT,
  open_size INT,
  open_mtime INT,
  close_size INT,
  close_mtime INT,
  stack INT DEFAULT 0, -- its innermost frame
  layer INT DEFAULT 0, -- 0 HDF5, 1 plain
  task INT DEFAULT 1,
  driver TEXT,
  whole INT DEFAULT 0, -- for a member of a family or split file: the row of the whole
  old_format INT DEFAULT 0, -- 1: its superblock is of the kind from before HDF5 1.8
  lookups INT DEFAULT 0, -- calls that found, made or changed a group or an attribute
  lookup_busy INT DEFAULT 0,
  ranks INT DEFAULT 0, -- of its communicator; 0 without MPI-IO
  mpi INT DEFAULT 0, -- 1 collective metadata reads + 2 writes + 4 system calls were seen
  stripes INT DEFAULT 0, -- on Lustre
  stripe_size INT DEFAULT 0
);

CREATE TABLE dataset (
  process INT,
  id INT,
  file INT,
  name TEXT,
  token INT, -- the object header's address
  opened INT,
  closed INT,
  busy INT,
  type TEXT,
  element_size INT,
  shape TEXT,
  layout INT, -- 1 contiguous, 2 chunked, 3 compact, 4 virtual, 5 external
  stack INT DEFAULT 0, -- its innermost frame
  flags INT DEFAULT 0, -- 1 created + 2 variable-length + 4 inherited
  address INT DEFAULT 0,
  task INT DEFAULT 1,
  chunks TEXT,
  cache_bytes INT DEFAULT 0,
  filters TEXT,
  cache_slots INT DEFAULT 0,
  deflate_level INT DEFAULT 0,
  memory_type INT DEFAULT 0 -- if HDF5 converted: 256 * size + 128 if big-endian + unicode('i', 'u', 'f' or '{')
);

CREATE TABLE mapping (
  process INT,
  dataset INT,
  selection TEXT,
  source_file TEXT,
  source_dataset TEXT,
  source_selection TEXT,
  time INT,
  missing INT
);

CREATE TABLE operation (
  process INT,
  dataset INT,
  selection TEXT, -- call k covers it moved k * step along axis
  time INT,
  busy INT,
  bytes INT,
  stack INT DEFAULT 0, -- its innermost frame
  action INT DEFAULT 0, -- 0 read, 1 write, 2 resize
  calls INT DEFAULT 1,
  step INT DEFAULT 0,
  idle INT DEFAULT 0,
  axis INT DEFAULT 0,
  task INT DEFAULT 1,
  thread INT DEFAULT 0,
  route INT DEFAULT 0, -- 0 selection, 1 direct chunk, 2 H5Ocopy
  source INT DEFAULT 0,
  content_kind INT DEFAULT 0,
  content_sum INT DEFAULT 0,
  content_weighted INT DEFAULT 0,
  transfer INT DEFAULT 0 -- through MPI-IO; see parallel_transfers
);

CREATE TABLE attribute (
  process INT,
  file INT,
  token INT,
  name TEXT,
  time INT,
  busy INT,
  bytes INT,
  stack INT DEFAULT 0, -- its innermost frame
  action INT DEFAULT 0, -- 0 read, 1 write
  task INT DEFAULT 1
);

CREATE TABLE request (
  process INT,
  file INT,
  token INT, -- of the owning dataset; 0: none or unknown
  offset INT, -- request k is size bytes at offset + k * stride; -1: unknown
  size INT,
  time INT,
  busy INT,
  action INT DEFAULT 0, -- 0 read, 1 write
  kind INT DEFAULT 0, -- 0 raw, 1 metadata
  basis INT DEFAULT 1, -- 0 none, 1 tag, 2 operation, 3 mapped, 4 copied
  stack INT DEFAULT 0, -- its innermost frame
  count INT DEFAULT 1,
  stride INT DEFAULT 0,
  idle INT DEFAULT 0,
  task INT DEFAULT 1,
  thread INT DEFAULT 0,
  peer INT DEFAULT 0,
  level INT DEFAULT 0 -- 1 only handed to MPI-IO, 2 only a system call that it made
);

CREATE TABLE event (
  process INT,
  kind INT, -- 1 link, 2 unlink, 3 move; 4-7 file rename, link, remove, resize; rows.h has all
  time INT,
  busy INT,
  file INT,
  path TEXT,
  text TEXT,
  number INT,
  stack INT DEFAULT 0, -- its innermost frame
  task INT DEFAULT 1
);

CREATE TABLE code (
  process INT,
  id INT,
  path TEXT,
  size INT, -- -1: no such file, or the build id tells enough
  mtime INT,
  kind INT DEFAULT 0, -- 0 Python, 1 program, 2 shared library
  build_id TEXT
);

CREATE TABLE frame (
  process INT,
  id INT,
  caller INT,
  code INT, -- 0: a thread's start; its callers are the main thread's frames
  address INT DEFAULT 0, -- of the return, in compiled code
  line INT DEFAULT 0,
  function TEXT
);

CREATE VIEW transfers AS -- a row for each run of reads or writes of a dataset
SELECT t.name AS task, f.path AS file,
  coalesce(d.name, (SELECT e.path FROM event e WHERE e.process = d.process AND e.kind = 1
    AND e.file = d.file AND e.number = d.token AND e.time >= d.opened)) AS dataset,
  CASE o.action WHEN 0 THEN 'read' ELSE 'write' END AS op, o.selection, o.calls, o.bytes,
  o.busy / 1e9 AS seconds, (p.wall + o.time) / 1e9 AS unix_time, t.key AS task_key, p.host, p.pid
FROM operation o
JOIN process p ON p.process = o.process
JOIN task t ON t.process = o.process AND t.id = o.task
JOIN dataset d ON d.process = o.process AND d.id = o.dataset
JOIN file f ON f.process = o.process AND f.id = d.file
WHERE o.action < 2;

CREATE VIEW accesses AS -- totals by task, file and dataset
SELECT task, file, dataset,
  sum(calls * (op = 'read')) AS reads, sum(calls * (op = 'write')) AS writes,
  sum(bytes * (op = 'read')) AS bytes_read, sum(bytes * (op = 'write')) AS bytes_written,
  sum(seconds) AS seconds, task_key
FROM transfers GROUP BY task_key, file, dataset;

CREATE VIEW io AS -- a row for each run of low-level requests
SELECT t.name AS task, f.path AS file, CASE r.action WHEN 0 THEN 'read' ELSE 'write' END AS op,
  CASE r.kind WHEN 0 THEN 'raw' ELSE 'metadata' END AS kind, r.offset, r.size, r.count, r.stride,
  r.busy / 1e9 AS seconds, (p.wall + r.time) / 1e9 AS unix_time, t.key AS task_key, p.host, p.pid
FROM request r
JOIN process p ON p.process = r.process
JOIN task t ON t.process = r.process AND t.id = r.task
JOIN file f ON f.process = r.process AND f.id = r.file
WHERE r.level < 2;

CREATE VIEW physical_io AS -- a row for each run of system calls
SELECT f.path AS file, CASE r.action WHEN 0 THEN 'read' ELSE 'write' END AS op,
  r.offset, r.size, r.count, r.stride, r.busy / 1e9 AS seconds, p.host, p.pid, p.rank
FROM request r
JOIN process p ON p.process = r.process
JOIN file f ON f.process = r.process AND f.id = r.file
WHERE r.level != 1;

CREATE VIEW parallel_transfers AS -- a row for each run of reads or writes through MPI-IO
SELECT f.path AS file, d.name AS dataset, p.rank, f.ranks, o.selection, o.calls, o.bytes,
  CASE o.action WHEN 0 THEN 'read' ELSE 'write' END AS op,
  CASE o.transfer & 4 WHEN 0 THEN 'independent' ELSE 'collective' END AS asked,
  CASE o.transfer & 3 WHEN 1 THEN 'independent' WHEN 2 THEN 'collective' ELSE 'mixed' END AS used,
  o.transfer >> 4 & 4095 AS causes, o.transfer >> 16 AS selection_causes
FROM operation o
JOIN process p ON p.process = o.process
JOIN dataset d ON d.process = o.process AND d.id = o.dataset
JOIN file f ON f.process = o.process AND f.id = d.file
WHERE o.transfer;
