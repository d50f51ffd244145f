//! A caller's own matrix, against counting each cell's neighbours in a copy.

use std::fmt::Debug;
use std::ops::{Add, BitAnd, Shr};

use bitlife_core::{Error, Soup, step_matrix};

fn next<T: Eq + From<bool>>(matrix: &[Vec<T>]) -> Vec<Vec<T>> {
    let alive = |x: usize, y: usize| matrix.get(y).and_then(|row| row.get(x)) == Some(&true.into());
    let cell = |x: usize, y: usize| {
        let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
            .map(|(dx, dy)| alive(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)));
        match (alive(x, y), around.iter().filter(|&&alive| alive).count()) {
            (true, 2) | (_, 3) => true.into(),
            _ => false.into(),
        }
    };
    (0..matrix.len()).map(|y| (0..matrix[y].len()).map(|x| cell(x, y)).collect()).collect()
}

fn agrees_with_the_reference<T>()
where
    T: Copy + Debug + Eq + From<bool> + Add<Output = T> + BitAnd<Output = T> + Shr<Output = T>,
{
    for (seed, (width, height)) in (0..).zip([(1, 1), (1, 9), (9, 1), (2, 2), (3, 7), (25, 25)]) {
        let row = |y| {
            let mut word = [0];
            Soup::new(seed).row(y, &mut word);
            (0..width).map(|x| T::from(word[0] >> x & 1 == 1)).collect()
        };
        let mut matrix: Vec<Vec<T>> = (0..height).map(row).collect();
        for generation in 0..6 {
            let expected = next(&matrix);
            step_matrix(&mut matrix).unwrap();
            assert_eq!(matrix, expected, "{width}x{height} from generation {generation}");
        }
    }
}

#[test]
fn every_integer_type_agrees_with_the_reference() {
    agrees_with_the_reference::<u8>();
    agrees_with_the_reference::<i8>();
    agrees_with_the_reference::<u16>();
    agrees_with_the_reference::<i32>();
    agrees_with_the_reference::<i64>();
    agrees_with_the_reference::<usize>();
    agrees_with_the_reference::<u128>();
}

#[test]
fn arrays_and_slices_of_one_buffer_step_too() {
    let mut array = [[0, 1, 0]; 3];
    step_matrix(&mut array).unwrap();
    assert_eq!(array, [[0, 0, 0], [1, 1, 1], [0, 0, 0]]);

    let mut slices: Vec<&mut [i32]> = array.as_flattened_mut().chunks_mut(3).collect();
    step_matrix(&mut slices).unwrap();
    assert_eq!(array, [[0, 1, 0]; 3]);
}

#[test]
fn a_matrix_without_rows_or_without_columns_is_fine() {
    for height in [0, 1, 3] {
        assert_eq!(step_matrix(&mut vec![Vec::<u8>::new(); height]), Ok(()));
    }
}

#[test]
fn a_ragged_matrix_is_refused_and_untouched() {
    for length in [0, 2, 4] {
        let original = vec![vec![1; 3], vec![1; 3], vec![1; length]];
        let mut matrix = original.clone();
        let error = step_matrix(&mut matrix).unwrap_err();
        assert!(
            matches!(error, Error::RaggedMatrix { row: 2, found, expected: 3, .. } if found == length)
        );
        assert_eq!(matrix, original);
    }
}

#[test]
fn another_value_is_refused_and_the_matrix_untouched() {
    for value in [2, 3, -1, i8::MIN, i8::MAX] {
        let original = [[1, 1, 1], [0, 1, value]];
        let mut matrix = original;
        let error = step_matrix(&mut matrix).unwrap_err();
        assert!(matches!(error, Error::NotACell { row: 1, column: 2, .. }), "{error}");
        assert_eq!(matrix, original);
    }
}
