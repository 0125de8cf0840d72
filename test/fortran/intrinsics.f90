! One procedure runs on the host and on the device, and must give the same numbers.
! RUN: %offload-flang %s -o %t
! RUN: %run %t
module work
  implicit none
  integer, parameter :: room = 400
  type inner
    integer :: tag = 7
    real, allocatable :: values(:)
  end type
  type outer
    type(inner) :: parts(2)
    character(3) :: label = 'abc'
  end type
contains
  subroutine note(values, results, used)
    !$omp declare target
    real(8), intent(in) :: values(:)
    real(8) :: results(room)
    integer :: used
    results(used + 1:used + size(values)) = values
    used = used + size(values)
  end subroutine

  subroutine numbers(d, k, r, used)
    !$omp declare target
    real(8) :: d, r(room)
    integer :: k, used
    real :: x
    complex :: c
    complex(8) :: z, w(12)
    x = real(d)
    c = cmplx(x, -1)
    z = cmplx(d, 0.5d0, 8)
    call note([real(8) :: mod(-d, 0.5d0), modulo(-x, 0.5), sign(d, -d), dim(d, 1d0), aint(d), &
               anint(x), nint(d), nint(x, 8), floor(-d), ceiling(x), int(-d), fraction(d), &
               exponent(x), spacing(d) * 1d15, rrspacing(x), nearest(x, 1.) - x, scale(d, k), &
               set_exponent(x, k), erf(d), erfc_scaled(d), erfc_scaled(9 * d), gamma(d), &
               log_gamma(x), hypot(d, d), atan2(d, -d), asinh(x), sind(d), log10(d), d**k, x**(-k), &
               d**int(k, 8), d**d, k**k, modulo(-7, k), ishftc(k, -1), popcnt(k), leadz(k)], r, used)
    w = [complex(8) :: z / conjg(z), exp(z), log(z), sqrt(z), atan(z), z**z, z**k, c / (c + 1), &
         c**c, c**(-k), acos(c), sin(c) * abs(z)]
    call note(w%re, r, used)
    call note(aimag(w), r, used)
  end subroutine

  subroutine arrays(a, k, r, used)
    !$omp declare target
    real(8) :: a(:, :), r(room)
    integer :: k, used, i
    real(8), allocatable :: v(:), other(:)
    real(8), pointer :: p(:)
    real(8), target :: row(size(a, 2))
    row = a(2, :)
    p => row(3:1:-2)
    v = [row, (real(i, 8), i = 1, k)]
    v(2:) = v(:size(v) - 1)
    v = v(2:)
    allocate(other, source=v)
    where (other > 2) other = -other
    call move_alloc(other, v)
    call note(v, r, used)
    call note([sum(a, 1), maxval(a, 2), matmul(a, row), cshift(row, 1), eoshift(row, -1), p], r, used)
    call note([norm2(a), norm2(a, 2), pack(a, a > 6), unpack(row, a(:, 1) > 1, 0d0)], r, used)
    call note(reshape(transpose(a) + spread(row, 2, 4), [12]), r, used)
    call note([real(8) :: maxloc(a), findloc(a, 6), findloc(a, 7d0, 1), count(a > 3), &
               iany(int(row)), transfer(real(row), 1, 2), dot_product(row, row), &
               merge(1, 0, [associated(p, row), allocated(other), is_contiguous(p)])], r, used)
    call double(a(1, :), size(a, 2))
    call note(a(1, :), r, used)
  end subroutine

  subroutine double(values, n)
    !$omp declare target
    integer :: n
    real(8) :: values(n)
    values = 2 * values
  end subroutine

  subroutine objects(text, k, r, used)
    !$omp declare target
    character(*) :: text
    real(8) :: r(room)
    integer :: k, used
    type(outer) :: one, two
    character(12) :: line
    character(:), allocatable :: longer
    allocate(one%parts(2)%values(k))
    one%parts(2)%values = 1
    two = one
    one%parts(2)%values = 2
    line = adjustr(trim(adjustl(text)) // two%label)
    longer = repeat(line, 2)
    call note([real(8) :: two%parts%tag, two%parts(2)%values, len(longer), len_trim(text), &
               index(longer, 'ab', back=.true.), scan(line, 'tx'), verify(line, ' '), &
               merge(1, 0, [line < text, text == ' text', allocated(two%parts(1)%values)])], r, used)
  end subroutine

  subroutine everything(d, k, text, r)
    !$omp declare target
    real(8) :: d, r(room), a(4, 3)
    character(*) :: text
    integer :: k, used, i
    r = 0
    used = 0
    a = reshape([(i, i = 1, 12)], [4, 3])
    call numbers(d, k, r, used)
    call arrays(a, k, r, used)
    call objects(text, k, r, used)
  end subroutine
end module

program intrinsics
  use work
  implicit none
  real(8) :: host(room), device(room), d = 1.7d0
  integer :: i, k = 3
  character(11) :: text = ' text'
  call everything(d, k, text, host)
  !$omp target map(from: device)
  call everything(d, k, text, device)
  !$omp end target
  do i = 1, room
    if (.not. abs(device(i) - host(i)) <= 2d-6 * abs(host(i))) then
      print *, i, device(i), host(i)
      error stop
    end if
  end do
end program
