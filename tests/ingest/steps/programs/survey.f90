! survey.py in Fortran, as one process.
program survey
  use hdf5
  implicit none
  integer, parameter :: count = 1048576
  double precision, allocatable :: values(:)
  integer :: number, error

  allocate (values(3*count))
  call h5open_f(error)
  do number = 0, 2
    call measure(number)
  end do
  call stack()
  call summarize()

contains

  subroutine save(file, name, length)
    integer(hid_t), intent(in) :: file
    character(*), intent(in) :: name
    integer, intent(in) :: length
    integer(hid_t) :: space, dataset
    call h5screate_simple_f(1, [int(length, hsize_t)], space, error)
    call h5dcreate_f(file, name, H5T_NATIVE_DOUBLE, space, dataset, error)
    call h5dwrite_f(dataset, H5T_NATIVE_DOUBLE, values, [int(length, hsize_t)], error)
    call h5dclose_f(dataset, error)
  end subroutine

  subroutine load(path, into)
    character(*), intent(in) :: path
    double precision, intent(inout) :: into(:)
    integer(hid_t) :: file, dataset
    call h5fopen_f(path, H5F_ACC_RDONLY_F, file, error)
    call h5dopen_f(file, "signal", dataset, error)
    call h5dread_f(dataset, H5T_NATIVE_DOUBLE, into, shape(into, hsize_t), error)
    call h5dclose_f(dataset, error)
    call h5fclose_f(file, error)
  end subroutine

  subroutine measure(part)
    integer, intent(in) :: part
    integer(hid_t) :: file
    call h5fcreate_f("part"//achar(48 + part)//".h5", H5F_ACC_TRUNC_F, file, error)
    call random_number(values(:count))
    call save(file, "signal", count)
    call random_number(values(:count))
    call save(file, "residual", count) ! unread
    call h5fclose_f(file, error)
  end subroutine

  subroutine stack()
    integer(hid_t) :: file
    integer :: part
    do part = 0, 2
      call load("part"//achar(48 + part)//".h5", values(part*count + 1:(part + 1)*count))
    end do
    call h5fcreate_f("stack.h5", H5F_ACC_TRUNC_F, file, error)
    call save(file, "signal", 3*count)
    call h5fclose_f(file, error)
  end subroutine

  subroutine summarize()
    integer :: summary
    call load("stack.h5", values)
    open (newunit=summary, file="summary.txt")
    write (summary, *) sum(values)
    close (summary)
  end subroutine
end program
