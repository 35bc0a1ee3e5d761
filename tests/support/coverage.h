/* `make coverage` puts this before every source file. gcov writes its counts at exit(), which a
 * sweep's forked runs pass by. */
#pragma once

#include <gcov.h>
#include <unistd.h>

#define _exit(status) (__gcov_dump(), _exit(status))
