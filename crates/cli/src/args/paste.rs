//! `--paste`.

use std::path::Path;
use std::str::FromStr;

use bitlife_core::Paste;
use bitlife_run::Input;

/// `FILE@X,Y` or `FILE@X,Y,ORIENTATION`.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Pasted {
    pub(super) input: Input,
    pub(super) paste: Paste,
}

impl FromStr for Pasted {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || {
            "expected FILE@X,Y or FILE@X,Y,ORIENTATION, such as glider.rle@-20,5,rot90".to_owned()
        };
        let (file, place) =
            text.rsplit_once('@').filter(|(file, _)| !file.is_empty()).ok_or_else(malformed)?;
        let mut fields = place.splitn(3, ',').map(str::trim);
        let mut coordinate = || fields.next()?.parse().ok();
        let (x, y) = coordinate().zip(coordinate()).ok_or_else(malformed)?;
        let orientation = fields.next().map(str::parse).transpose();
        let orientation = orientation.map_err(|error: bitlife_core::Error| error.to_string())?;
        Ok(Self {
            input: Input::named(file)
                .filter(|_| !Path::new(file).exists())
                .unwrap_or_else(|| Input::new(file)),
            paste: Paste::at(x, y).orientation(orientation.unwrap_or_default()),
        })
    }
}

#[cfg(test)]
mod tests {
    use bitlife_core::Orientation;

    use super::*;

    #[test]
    fn the_last_at_sign_ends_the_name_and_mistakes_are_named() {
        let paste = Paste::at(-2, 5).orientation(Orientation::FlipX);
        assert_eq!(
            "a@b,c.rle@-2, 5, Flip_X".parse(),
            Ok(Pasted { input: Input::new("a@b,c.rle"), paste })
        );
        for text in ["a.rle", "@1,2", "a.rle@1", "a.rle@1,b", "a.rle@1.5,2"] {
            assert!(text.parse::<Pasted>().unwrap_err().contains("FILE@X,Y"), "{text}");
        }
        assert!("a.rle@1,2,left".parse::<Pasted>().unwrap_err().contains("rot90, rot180"));
    }
}
