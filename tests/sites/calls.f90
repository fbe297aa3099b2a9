! Each call of I/O that a site should name ends in a comment with its dataset.
program calls
  use hdf5
  implicit none
  integer(hid_t) :: file, space, first, second, third
  integer(hsize_t) :: extent(2) = [512, 512]
  real(8) :: doubles(512, 512) = 1
  integer :: numbers(512, 512) = 2, status
  call h5open_f(status)
  call h5fcreate_f('d.h5', H5F_ACC_TRUNC_F, file, status)
  call h5screate_simple_f(2, extent, space, status)
  call h5dcreate_f(file, 'first', H5T_NATIVE_DOUBLE, space, first, status)
  call h5dcreate_f(file, 'second', H5T_NATIVE_INTEGER, space, second, status)
  call h5dcreate_f(file, 'third', H5T_NATIVE_DOUBLE, space, third, status)
  call h5dwrite_f(first, H5T_NATIVE_DOUBLE, doubles, & ! /first
                  extent, &
                  status)
  ! call h5dwrite_f(second, H5T_NATIVE_DOUBLE, doubles, extent, status)
  CALL H5Dwrite_f(second, H5T_NATIVE_INTEGER, numbers, extent, status) ! /second
  call save(status)
  call h5close_f(status)
contains
  subroutine save(result)
    integer, intent(out) :: result
    doubles = 3
    call h5dwrite_f(third, H5T_NATIVE_DOUBLE, doubles, extent, result) ! /third
  end subroutine
end program
