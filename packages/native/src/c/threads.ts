// How generated C shares a batch's blocks among threads.

/** What `runBlocks` calls. It needs `SUMS` and `SUM_LANES`. */
export const blocks = `
typedef struct {
  int32_t firstRow, rows, blockRows;
  const double *parameters;
  double *const *columns, *const *outputs;
  /* One set for each block, or else one in all that the blocks add to in turn. */
  double *sums;
  int merges;
  int64_t nextBlock, merged;
} Batch;

#define READ(x) __atomic_load_n(&(x), __ATOMIC_SEQ_CST)
#define WRITE(x, value) __atomic_store_n(&(x), value, __ATOMIC_SEQ_CST)
#define ADD(x, amount) __atomic_fetch_add(&(x), amount, __ATOMIC_SEQ_CST)

static int beginBlock(Batch *batch, int64_t *start, int64_t *end, double *totals) {
  *start = ADD(batch->nextBlock, 1) * batch->blockRows;
  if (*start >= batch->rows) return 0;
  *end = *start + batch->blockRows < batch->rows ? *start + batch->blockRows : batch->rows;
  memset(totals, 0, 8L * SUMS * SUM_LANES);
  return 1;
}

static void endBlock(Batch *batch, int64_t start, double *totals) {
  if (SUMS == 0) return;
  for (int64_t k = 0; SUM_LANES > 1 && k < SUMS; k++) {
    double total = 0;
    EACH(SUM_LANES) total += totals[k * SUM_LANES + i];
    totals[k] = total;
  }
  const int64_t block = start / batch->blockRows;
  double *sums = batch->merges ? batch->sums : batch->sums + block * SUMS;
  while (batch->merges && READ(batch->merged) != block) sched_yield();
  int64_t k = 0;
  for (; k + WIDTH / 2 <= SUMS; k += WIDTH / 2) *(HalfDoubles *)(sums + k) += *(HalfDoubles *)(totals + k);
  for (; k < SUMS; k++) sums[k] += totals[k];
  ADD(batch->merged, 1);
}
`;

/** The entry points. They need `runBlocks` and `SCRATCH_BYTES`, and return whether all the work was done. */
export const dispatcher = `
/* Allocates the scratch memory if there is none yet. */
static __attribute__((noinline)) void workIn(char **scratch, Batch *batch) {
  if (!*scratch && posix_memalign((void **)scratch, 64, SCRATCH_BYTES + 8L * SUMS * SUM_LANES + 64)) *scratch = 0;
  if (*scratch) runBlocks(batch, *scratch, (double *)(*scratch + SCRATCH_BYTES));
}

static void *work(void *batch) {
  char *scratch = 0;
  workIn(&scratch, batch);
  free(scratch);
  return 0;
}

static int start(pthread_t *thread, void *(*job)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  const int failed = pthread_create(thread, &attributes, job, argument);
  pthread_attr_destroy(&attributes);
  return !failed;
}

/* With no threads the caller does the work. */
int run(int32_t firstRow, int32_t rows, int32_t blockRows, const double *parameters,
        double *const *columns, double *const *outputs, double *sums, int threads) {
  Batch batch = {firstRow, rows, blockRows, parameters, columns, outputs, sums};
  if (threads == 0) work(&batch);
  pthread_t started[threads + 1];
  int count = 0;
  EACH(threads) count += start(&started[count], work, &batch);
  EACH(count) pthread_join(started[i], 0);
  return batch.nextBlock * blockRows >= rows;
}

/* Waking a thread takes as long as a short batch, so helpers look out for the next one a while before they end. */
enum { LINGER_NANOSECONDS = 500000, MAX_HELPERS = 1024 };
typedef struct { pthread_t thread; int started, ended; char *scratch; } Helper;
static struct { Batch *batch; int callers, seats, busy; char *scratch; Helper helpers[MAX_HELPERS]; } team;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *help(void *argument) {
  Helper *self = argument;
  for (int64_t idleSince = now(); now() - idleSince < LINGER_NANOSECONDS; sched_yield()) {
    if (READ(team.seats) <= 0) continue;
    /* While a helper is busy, the caller keeps the batch that it may have seen. */
    ADD(team.busy, 1);
    Batch *batch = READ(team.batch);
    if (batch && ADD(team.seats, -1) > 0) workIn(&self->scratch, batch);
    ADD(team.busy, -1);
    idleSince = now();
  }
  WRITE(self->ended, 1);
  return 0;
}

static void enlist(Helper *helper) {
  if (helper->started && !READ(helper->ended)) return;
  if (helper->started) pthread_join(helper->thread, 0);
  helper->ended = 0;
  helper->started = start(&helper->thread, help, helper);
}

/* Helpers run this library's code, so they must be gone before it is unloaded. */
__attribute__((destructor)) static void dismiss(void) {
  EACH(MAX_HELPERS) {
    if (team.helpers[i].started) pthread_join(team.helpers[i].thread, 0);
    free(team.helpers[i].scratch);
  }
  free(team.scratch);
}

/* The caller works too, and never waits for a helper to start. A second caller at the same time works alone. */
int runNow(int32_t firstRow, int32_t rows, int32_t blockRows, const double *parameters,
           double *const *columns, double *const *outputs, double *sums, int threads) {
  Batch batch = {firstRow, rows, blockRows, parameters, columns, outputs, sums, 1};
  if (ADD(team.callers, 1) > 0) work(&batch);
  else {
    WRITE(team.batch, &batch);
    WRITE(team.seats, threads - 1);
    EACH(threads - 1) enlist(&team.helpers[i]);
    workIn(&team.scratch, &batch);
    WRITE(team.seats, 0);
    WRITE(team.batch, 0);
    while (READ(team.busy) > 0) sched_yield();
  }
  ADD(team.callers, -1);
  return batch.nextBlock * blockRows >= rows;
}
`;
