//! Sparse files in a tar, whose runs of zeros are not stored. bsdtar writes them unasked.
//! The layouts are in the GNU tar manual, under "Storing Sparse Files".

/// Where the stored bytes of a sparse file belong.
#[derive(Default)]
pub struct Sparse {
    pub size: u64,
    /// Offsets and lengths, in turn.
    pub map: Vec<u64>,
    /// Version 1.0 keeps the map as lines of text in front of the data.
    pub map_in_data: bool,
}

pub fn decimal(text: &[u8]) -> Option<u64> {
    str::from_utf8(text).ok()?.parse().ok()
}

impl Sparse {
    /// Takes in a pax record whose key follows `GNU.sparse.`. `None` means that it is malformed.
    pub fn record(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        match key {
            b"size" | b"realsize" => self.size = decimal(value)?,
            b"major" => self.map_in_data = value == b"1",
            b"offset" | b"numbytes" | b"map" => {
                for number in value.split(|&byte| byte == b',') {
                    self.map.push(decimal(number)?);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The whole file, or `None` if the map does not fit the data.
    pub fn expand(mut self, mut stored: &[u8]) -> Option<Vec<u8>> {
        if self.map_in_data {
            let mut lines = stored.split(|&byte| byte == b'\n');
            let mut length = 0;
            let mut number = || decimal(lines.next().inspect(|line| length += line.len() + 1)?);
            let count = number().filter(|&count| count <= crate::limits::ENTRIES as u64)?;
            self.map = (0..count * 2).map(|_| number()).collect::<Option<_>>()?;
            stored = stored.get(length.next_multiple_of(super::BLOCK)..)?;
        }
        let mut bytes = vec![0; self.size.try_into().ok()?];
        for &[offset, length] in self.map.as_chunks().0 {
            let run = stored.split_off(..usize::try_from(length).ok()?)?;
            bytes.get_mut(usize::try_from(offset).ok()?..)?.get_mut(..run.len())?.copy_from_slice(run);
        }
        stored.is_empty().then_some(bytes)
    }
}
