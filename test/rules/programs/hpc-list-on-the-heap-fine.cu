struct Block { Block *next; float *data; };
int main() {
  Block *head = nullptr;
  for (int i = 0; i < 50; i++) {
    Block *block = new Block;
    cudaMalloc(&block->data, 128);
    block->next = head;
    head = block;
  }
  while (head) {
    Block *next = head->next;
    cudaFree(head->data);
    delete head;
    head = next;
  }
}
