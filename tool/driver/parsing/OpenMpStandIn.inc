R"(// For a build with gcc's OpenMP, where Clang's is not installed.
#pragma once
typedef struct { void *state; } omp_lock_t;
extern "C" {
int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads();
int omp_get_num_procs(), omp_in_parallel(), omp_get_level(), omp_get_dynamic();
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int);
void omp_set_max_active_levels(int);
void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *);
void omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *);
double omp_get_wtime();
}
)"
