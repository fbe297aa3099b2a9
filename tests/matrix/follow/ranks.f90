! Usage: ranks PART... See check_mpi_snippets.py.
program follow
  use hdf5
  implicit none
  include 'mpif.h'
  integer, parameter :: rows = 4096, columns = 128
  integer :: rank, ranks, status, part, mpi_type = MPI_DOUBLE_PRECISION
  integer(hid_t) :: access, file, dataset, type, memory, space, transfer
  integer(hsize_t) :: start(2), stride(2), count(2)
  double precision, allocatable :: values(:, :)
  character(32) :: name

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, status)
  call h5open_f(status)
  type = H5T_NATIVE_DOUBLE
  do part = 1, command_argument_count()
    call h5pcreate_f(H5P_FILE_ACCESS_F, access, status)
    call h5pset_fapl_mpio_f(access, MPI_COMM_WORLD, MPI_INFO_NULL, status)
    call get_command_argument(part, name)
    if (name == 'gathered') then
      call gathered
    else if (name == 'lopsided') then
      call lopsided
    else
      call writes
      call reads
    end if
  end do
  call h5close_f(status)
  call MPI_Finalize(status)

contains

  double precision function value_at(i, j)
    integer :: i, j
    value_at = (start(2) + (j - 1) * stride(2)) * columns + start(1) + i - 1
  end function

  subroutine take(row, height, step, column, width)
    integer :: row, height, step, column, width, i, j
    start = [column, row]
    stride = [1, step]
    count = [width, height]
    call h5screate_simple_f(2, count, memory, status)
    call h5screate_simple_f(2, [integer(hsize_t) :: columns, rows], space, status)
    call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status, stride)
    values = reshape([((value_at(i, j), i = 1, width), j = 1, height)], [width, height])
  end subroutine

  subroutine create(path, stored)
    character(*) :: path
    integer(hid_t) :: stored
    call h5fcreate_f(path, H5F_ACC_TRUNC_F, file, status, access_prp=access)
    call h5dcreate_f(file, 'x', stored, space, dataset, status)
  end subroutine

  subroutine open_input(path)
    character(*) :: path
    call h5fopen_f(path, H5F_ACC_RDONLY_F, file, status, access)
    call h5dopen_f(file, 'x', dataset, status)
    values = 0
  end subroutine

  subroutine finish
    if (values(2, 2) /= value_at(2, 2)) error stop
    call h5dclose_f(dataset, status)
    call h5fclose_f(file, status)
  end subroutine

  subroutine writes
    integer :: i
    call take(0, rows, 1, 64 * rank, 64)
    call create('columns.h5', type)
    ! <columns.h5
    call h5dwrite_f(dataset, type, values, count, status, memory, space)
    ! >
    call finish

    call create('converted.h5', H5T_NATIVE_REAL)
    call h5pcreate_f(H5P_DATASET_XFER_F, transfer, status)
    call h5pset_dxpl_mpio_f(transfer, H5FD_MPIO_COLLECTIVE_F, status)
    ! <converted.h5
    ! >
    call h5dwrite_f(dataset, type, values, count, status, memory, space, transfer)
    call finish

    call take(rank, rows / 2, 2, 0, columns)
    call create('rows.h5', type)
    ! <rows.h5
    do i = 1, rows / 2
      call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start + [0, 2 * i - 2], [count(1), 1_hsize_t], status)
      call h5dwrite_f(dataset, type, values(:, i), count, status, H5S_BLOCK_F, space)
    end do
    ! >
    call finish
  end subroutine

  subroutine reads
    integer :: i
    call take(0, rows, 1, 64 * rank, 64)
    call open_input('halves.h5')
    ! <halves.h5
    call h5dread_f(dataset, type, values, count, status, memory, space)
    ! >
    call finish

    call take(0, rows, 1, 0, columns)
    call open_input('whole.h5')
    ! <whole.h5
    call h5dread_f(dataset, type, values, count, status, memory, space)
    ! >
    call finish

    ! <stations.h5
    ! >
    call h5fopen_f('stations.h5', H5F_ACC_RDONLY_F, file, status, access)
    do i = 0, 99
      write (name, '(a, i0, a)') 'station', i, '/samples'
      call h5dopen_f(file, trim(name), dataset, status)
      call h5dclose_f(dataset, status)
    end do
    call h5fclose_f(file, status)
  end subroutine

  subroutine gathered
    call take(rows / 2 * rank, rows / 2, 1, 0, columns)
    call create('gathered.h5', type)
    ! <gathered.h5
    call take(0, rows, 1, 0, columns)
    if (rank == 0) call h5dwrite_f(dataset, type, values, count, status, memory, space)
    ! >
    call finish
  end subroutine

  subroutine lopsided
    call take(rows / 2 * rank, rows / 2, 1, 0, columns)
    call create('lopsided.h5', type)
    ! <lopsided.h5
    call take(4000 * rank, merge(rows - 4000, 4000, rank > 0), 1, 0, columns)
    ! >
    call h5dwrite_f(dataset, type, values, count, status, memory, space)
    call finish
  end subroutine
end program
