// In place of CUB's iterator over a texture, which the virtual GPU lacks. <cub/cub.cuh> names it.
